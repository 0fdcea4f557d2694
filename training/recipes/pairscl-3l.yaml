# INF-UFRGS, section 4.2: both losses on the entailment label.
based_on: evidencescl-3l
model: {model_type: ctr-pairscl}
