CC = gcc
CFLAGS = -O2 -Wall

bp: main.o net.o
	$(CC) -o bp main.o net.o -lm

main.o net.o: net.h

clean:
	rm -f bp *.o
