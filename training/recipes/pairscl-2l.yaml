# INF-UFRGS, section 4.2: both losses on the entailment label.
based_on: evidencescl-2l
model: {model_type: ctr-pairscl}
