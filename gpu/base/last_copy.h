#pragma once

#include <memory>

namespace texel::detail {

/// Whether what it points to may be written: nothing else has it, and other threads' reads of it are over.
template <typename T>
bool isLastCopy(const std::shared_ptr<T>& pointer) {
    // use_count() alone orders nothing. Dropping a copy synchronises with the threads that dropped theirs.
    return pointer.use_count() == 1 && std::shared_ptr<T>(pointer) != nullptr;
}

} // namespace texel::detail
