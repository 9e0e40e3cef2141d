#pragma once

#include <QJsonObject>

#include <functional>

namespace texelview {

/// Sends a cell's Python object a message and its picture, if any. clients/python/texelview/_cells.py and
/// view.js read them.
using TellPython = std::function<void(const QJsonObject& message, const QByteArray& file)>;

} // namespace texelview
