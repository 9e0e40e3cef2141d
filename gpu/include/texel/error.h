#pragma once

#include <stdexcept>

namespace texel {

/// Every failure that Texelview reports. what() is one line, written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The work does not fit in the host's memory.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// CUDA is missing or has failed. The same work may still succeed on the CPU.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// The work does not fit in the GPU's memory or in one of its arrays. The GPU stays usable.
class DeviceOutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// Python could not compute a metric. The others are not affected.
class MetricError : public Error {
public:
    using Error::Error;
};

/// The caller's stop token ended the work.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

} // namespace texel
