# THiFLY, table 1.
based_on: m-512-bi-bi-mul
model: {max_length: 1024, sentence_encoder: transformer, sentence_layers: 1}
