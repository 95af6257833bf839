"""The baseline: st.slider, a three-curve Altair chart built on each run, and default settings."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from scipy import stats

alpha = st.slider("alpha", 0.5, 50.0, 2.0)
theta = np.linspace(0.001, 0.999, 200)
shapes = {"prior": (alpha, 2), "likelihood": (15, 7), "posterior": (alpha + 14, 8)}
curves = pd.concat(
    pd.DataFrame({"theta": theta, "density": stats.beta.pdf(theta, *shape), "curve": name})
    for name, shape in shapes.items()
)
st.altair_chart(alt.Chart(curves).mark_line().encode(x="theta", y="density", color="curve"))
