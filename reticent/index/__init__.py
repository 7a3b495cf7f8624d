"""The indexes by which an archive is searched. All of them are derived from the store, and can be rebuilt.

Each embedder and way of cutting passages has an index folder of its own (`recipes`). In it, the `catalogue`
holds the passages, and `lexical` and `vectors` find them. `indexer` writes an index, `index` reads one,
`sync` keeps the two in step with the store, `checking` verifies them, and `erasing` clears erased words.
"""
