#pragma once

// How a class gets into a table that names it in one line. Its file includes this and ends with
//     template const Base& detail::listed<Base, Class>();
#include "base/table.h"

template <typename Base, typename Class>
const Base& texel::detail::listed() {
    static const Class instance;
    return instance;
}
