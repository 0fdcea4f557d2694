# THiFLY, table 4.
based_on: m-512-bi-bi
model: {token_encoder: null}
