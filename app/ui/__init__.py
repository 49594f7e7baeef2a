"""The Gradio components. The scripts in static/ tie them to the view state."""
