# INF-UFRGS, section 4.1. The evidence classifier is trained in the second stage only.
based_on: evidencescl-3l
model: {line_labels: 2}
frozen: evidence_classifier
second_stage:
  loss: {evidence: 1.0}
