#include "model/browse/keepers.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/files/input_file.h"
#include "io/folder.h"
#include "io/support/failure.h"

#include <QSettings>

namespace texelview {

namespace {

/// As bytes, since a name need not be text.
std::set<Path> storedKeepers() {
    std::set<Path> paths;
    for (const QByteArray& name : QSettings().value("keepers").toByteArray().split('\0'))
        if (!name.isEmpty())
            paths.insert(name.toStdString());
    return paths;
}

QByteArray contentsOf(const Path& path) {
    return io::namingFile(path, [&] { return io::InputFile(path, {}).all(); });
}

} // namespace

Keepers::Keepers() : marked_(storedKeepers()) {}

Paths Keepers::among(Paths paths) const {
    paths.removeIf([this](const Path& path) { return !has(path); });
    return paths;
}

void Keepers::mark(const Paths& paths, bool isKeeper) {
    // Another window may have marked some meanwhile.
    QSettings().sync();
    marked_ = storedKeepers();
    for (const Path& path : paths) {
        if (isKeeper)
            marked_.insert(path);
        else
            marked_.erase(path);
    }
    QByteArray names;
    for (const Path& path : marked_)
        names += QByteArray::fromStdString(path.bytes()) + '\0';
    QSettings().setValue("keepers", names);
    emit changed();
}

QStringList copyFilesInto(const Path& folder, const Paths& files) {
    io::makeFolder(folder);
    QStringList failures;
    for (const Path& file : files) {
        const Path copy = folder / file.name();
        try {
            const QByteArray contents = contentsOf(file);
            if (copy.exists() && contentsOf(copy) == contents)
                continue;
            if (copy.exists())
                refuse(Text::tr("%1 is another file, and was not replaced").arg(copy.shown()));
            io::writeFile(copy, contents, false);
            std::error_code ignored;
            last_write_time(copy.native(), last_write_time(file.native()), ignored);
        } catch (const std::exception&) {
            failures << messageOf(std::current_exception());
        }
    }
    return failures;
}

} // namespace texelview
