# A language model that is only asked. Nothing is trained; its threshold is fitted on the held-out part.
backbone: google/flan-t5-large
model:
  model_type: ctr-generative
  max_length: 1024
  prompt: "Report: {premise}\n\nStatement: {statement}\n\nDoes the report show that the statement is true? Answer:"
  label_words: ["no", "yes"]
