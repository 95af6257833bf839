"""A file for each model, named after its id, and one for each prior that models share.

A model's script draws on its own file and on the files that it imports from here.

| Function | Gives |
|---|---|
| `summarise`, `log_likelihood` | The sufficient statistics, and a point's fit to them |
| `update`, `log_evidence`, `marginal` | The conjugate posterior, evidence and one parameter's law |
| `sampling`, `predictive` | The cdf of a total over the horizon, given a point or hyperparameters |
| `log_kernel` | With one parameter: the prior's log density, up to a constant |
| `relevant`, `parameter`, `given` | With several: replacements for those in `steps` |

`h` holds the fields of the prior's dataclass. Where those aren't the textbook's, replace
`as_in_textbooks` too.
"""
