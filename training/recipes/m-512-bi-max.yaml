# THiFLY, table 1.
based_on: m-512-bi-bi
model: {token_encoder: max}
