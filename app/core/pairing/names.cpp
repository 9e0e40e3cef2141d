#include "core/pairing/names.h"

#include "core/pairing/pairing.h"

#include <QSet>

namespace texelview {

namespace {

QString stemOf(const Path& path, int folders = 0) {
    return path.withoutExtension().shown().section('/', -1 - folders);
}

/// As cat.png is to cat_x4.png, and gt_07.png to sr_07.png.
bool isCounterpart(const Path& a, const Path& b) {
    const qint64 number = numberingOf(a).number;
    return stemOf(b).startsWith(stemOf(a)) || (number >= 0 && number == numberingOf(b).number);
}

bool goByFolders(const Paths& all) {
    const QSet<Path> files(all.begin(), all.end());
    QSet<Path> folders;
    bool hasCounterparts = false;
    for (const Path& file : files) {
        folders << file.folder();
        for (const Path& other : files)
            hasCounterparts |= other != file && isCounterpart(file, other);
    }
    return hasCounterparts && folders.size() == files.size();
}

int foldersInName(const Path& path, const Paths& all) {
    const bool byFolders = goByFolders(all);
    int folders = byFolders ? 1 : 0;
    const auto tail = [&](const Path& each) {
        return byFolders ? each.folder().shown().section('/', -folders) : stemOf(each, folders);
    };
    const auto isAlike = [&](const Path& other) {
        return other.folder() != path.folder() && tail(other) == tail(path);
    };
    while (folders < std::ranges::count(path.bytes(), '/') && std::ranges::any_of(all, isAlike))
        ++folders;
    return folders;
}

} // namespace

QString nameAmong(const Path& path, const Paths& all) {
    return path.shown().section('/', -1 - foldersInName(path, all));
}

QString methodAmong(const Path& path, const Paths& all) {
    const int folders = foldersInName(path, all);
    if (goByFolders(all))
        return path.folder().shown().section('/', -folders);
    const bool needsExtension = std::ranges::any_of(all, [&](const Path& other) {
        return other != path && other.withoutExtension() == path.withoutExtension();
    });
    return needsExtension ? nameAmong(path, all) : stemOf(path, folders);
}

} // namespace texelview
