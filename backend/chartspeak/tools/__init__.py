"""Every way to read or change a chart, each as one typed function."""
