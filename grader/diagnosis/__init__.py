"""Works out what a network or a program really does. It gives no points."""
