"""A corpus on disk: its text, cut into words, and the index of those words.

The `encoder` takes the readers' documents a shard at a time, `tokenising` cuts them into sentences
and words, and `index` joins the shards into a `layer` of word ids with each word's positions.
A `store` opens the result, and `disk` holds each file to the checksum that it was written with.
"""
