"""Recording in, result out."""
