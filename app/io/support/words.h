#pragma once

#include <QCoreApplication>

namespace texelview::io {

/// For remarks, which the window shows too.
struct Remark {
    Q_DECLARE_TR_FUNCTIONS(Remark)
};

} // namespace texelview::io
