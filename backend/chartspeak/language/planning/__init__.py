"""From requests to tool calls, in the light of the chart and the last turn."""
