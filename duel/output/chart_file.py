"""An earlier home of names that some tests still import."""

from duel.output.files.charts import chart_text as chart_text
