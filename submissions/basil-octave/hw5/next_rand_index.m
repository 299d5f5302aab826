function index = next_rand_index(reset, limit)
% NEXT_RAND_INDEX  Deal out 0 .. limit-1 in random order, then -1. reset = 1 reshuffles.
persistent deck dealt
index = -1;
if reset
    deck = randperm(limit) - 1;
    dealt = 0;
elseif dealt < numel(deck)
    dealt = dealt + 1;
    index = deck(dealt);
end
end
