# THiFLY, table 1. Equation 23 trains no evidence head, so the token-level encoder has nothing to serve.
based_on: m-512-bi-bi-mul
model: {sentence_encoder: transformer, sentence_layers: 1, finds_evidence: false}
loss: {verdict: 0.5, evidence: 0.0, contrastive: 0.5, temperature: 0.3}
