#pragma once

#include <memory>
#include <new>

namespace texelview::io {

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

/// An object of a C library, with the function that frees it.
template <typename Object, auto release>
using Owned = std::unique_ptr<Object, Releaser<release>>;

/// For C constructors that fail only for want of memory.
template <typename Object>
Object* allocated(Object* object) {
    if (!object)
        throw std::bad_alloc();
    return object;
}

} // namespace texelview::io
