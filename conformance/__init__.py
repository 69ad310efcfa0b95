"""The conformance kit: glue between the C library, which gives every expected value, and outside runtimes."""
