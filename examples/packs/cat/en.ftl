ask-feed_cat-number = How many portions?
feed_cat = The cat gets { $number } portions.
    .ask = give the cat { $number } portions
