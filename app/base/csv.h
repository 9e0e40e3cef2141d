#pragma once

#include <QString>

namespace texelview {

/// A cell that stays text, whatever it holds.
inline QString csvText(QString text) {
    // A spreadsheet would run a cell that starts like a formula.
    if (const QString start = text.trimmed().left(1); !start.isEmpty() && QString("=+-@").contains(start))
        text.prepend('\'');
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace texelview
