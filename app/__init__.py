"""The Gradio page. It presents; the science is in `ressdenet`."""
