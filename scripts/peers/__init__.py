"""One module for each problem, with NAME, CHANGE and `prepare(inputs, parameters)`.

`prepare` gets the inputs as CUDA tensors, and may do untimed work on the fixed ones. It returns a
function of no arguments that gives the outputs by name, and that a CUDA graph can capture.
"""
