//! Tests of python_runtime.
