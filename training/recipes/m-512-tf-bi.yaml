# THiFLY, table 1.
based_on: m-512-bi-bi
model: {sentence_encoder: transformer, sentence_layers: 2}
