#pragma once

#include <QObject>

namespace texelview {

/// Connects several signals of one sender to one slot.
template <typename Receiver, typename Slot, typename Sender, typename... Signals>
void connectAll(const Receiver* receiver, Slot slot, const Sender& sender, Signals... each) {
    (QObject::connect(&sender, each, receiver, slot), ...);
}

} // namespace texelview
