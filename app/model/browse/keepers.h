#pragma once

#include "base/path.h"

#include <QObject>

#include <set>

namespace texelview {

/// The files that the user has marked as worth keeping. The marks are remembered, and no file is touched.
class Keepers : public QObject {
    Q_OBJECT

public:
    Keepers();

    bool has(const Path& path) const { return marked_.contains(path); }
    /// In their order.
    Paths among(Paths paths) const;
    void mark(const Paths& paths, bool isKeeper);

signals:
    void changed();

private:
    std::set<Path> marked_;
};

/// Byte for byte, and with their dates. A file of the same name is never replaced. Gives a line for each that
/// was not copied, but for those that are there already.
QStringList copyFilesInto(const Path& folder, const Paths& files);

} // namespace texelview
