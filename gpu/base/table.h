#pragma once

#include <array>

namespace texel::detail {

/// The one object of a class that the caller need not know; see listed.h.
template <typename Base, typename Class>
const Base& listed();

template <typename Base, typename... Classes>
struct TableOf {
    static const auto& entries() {
        static const std::array all{&listed<Base, Classes>()...};
        return all;
    }
};

} // namespace texel::detail
