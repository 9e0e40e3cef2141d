#include "core/pairing/listing.h"

#include "core/pairing/pairing.h"
#include "io/folder.h"
#include "io/image_file.h"

#include <QHash>
#include <QRegularExpression>

#include <set>

#include <texel/error.h>

namespace texelview {
namespace {

/// For each of the first's names, the other's.
using Counterparts = QHash<Path, Path>;

/// Of cat_x2 and cat_x4, the one that ends like the open file.
Counterparts counterpartsIn(const std::vector<NamePair>& pairs, const Path& open) {
    const auto endingOf = [](const NamePair& pair) {
        return pair[1].bytes().substr(
            std::min(pair[0].withoutExtension().bytes().size(), pair[1].bytes().size()));
    };
    const auto own = std::ranges::find(pairs, open, [](const NamePair& pair) { return pair[1]; });
    Counterparts found;
    for (const NamePair& pair : pairs)
        if (isWhole(pair) &&
            (!found.contains(pair[0]) || (own != pairs.end() && endingOf(pair) == endingOf(*own))))
            found[pair[0]] = pair[1];
    return found;
}

struct Follower {
    int file;
    QString name;
    Counterparts counterparts;
};

QString nameOf(const Path& folder) {
    return folder.absolute().name().shown();
}

} // namespace

Listing Listing::of(const Paths& files, bool follows) {
    if (files.isEmpty() || files[0].isEmpty())
        return {};
    const Path folder = files[0].folder();
    const Numbering numbering = numberingOf(files[0]);
    const Paths all = io::imagesIn(folder);
    const auto isOtherRun = [&](const Path& file) {
        const Numbering own = numberingOf(file);
        return file.folder() == folder && own.number >= 0 && own.number == numbering.number &&
               own.pattern != numbering.pattern && withPattern(all, own.pattern).size() > 1;
    };
    const bool holdsRuns =
        std::ranges::any_of(files, isOtherRun) && withPattern(all, numbering.pattern).size() > 1;
    const Paths names = holdsRuns ? withPattern(all, numbering.pattern) : all;

    std::vector<Follower> followers;
    std::set<Path> extras;
    for (int i = 1; i < files.size(); ++i) {
        const Path& file = files[i];
        const bool isRun = holdsRuns && isOtherRun(file);
        if (file.isEmpty() || (file.folder() == folder && !isRun))
            continue;
        const Paths own = isRun                      ? withPattern(all, numberingOf(file).pattern)
                          : file.folder().isFolder() ? io::imagesIn(file.folder())
                                                     : Paths();
        const Pairing rule = likeliestPairing(names, own);
        // One reference has no place in an order, and nor have several files that were picked from one
        // folder.
        const auto isItsRival = [&](const Path& other) {
            return other != file && other.folder() == file.folder();
        };
        if (!follows && !isRun && rule >= Pairing::Number &&
            (names.size() == 1 || std::ranges::any_of(files, isItsRival)))
            continue;
        const std::vector<NamePair> pairs = pairFiles(names, own, rule);
        Counterparts found = counterpartsIn(pairs, file.name());
        // A file that merely lies in another folder, such as a saved result, stays where it is.
        if (!follows && found.value(files[0].name(), files[0].name()) != file.name())
            continue;
        // Beside a cat_x4 that is followed, cat_x2 is another candidate and not a file that A lacks.
        for (const auto& [a, b] : pairs)
            if (!isRun && a.isEmpty() && !found.contains(b))
                extras.insert(b);
        followers.push_back({i, isRun ? numberingOf(file).pattern : nameOf(file.folder()), std::move(found)});
    }

    extras.insert(names.begin(), names.end());
    Paths places(extras.begin(), extras.end());
    if (places.size() == names.size())
        places = names;
    else
        places = io::inNaturalOrder(places);
    followers.insert(followers.begin(), {0, holdsRuns ? numbering.pattern : nameOf(folder)});
    Listing listing;
    for (const auto& [file, name, counterparts] : followers) {
        Track& track = listing.tracks.emplace_back(Track{file, name});
        for (const Path& place : places) {
            // The name that a missing one would have.
            const bool isRun = file > 0 && files[file].folder() == folder;
            const Path usual =
                isRun ? Path(QString(name).replace(name.lastIndexOf('#'), 1, numberingOf(place).digits))
                      : place;
            track.paths << files[file].folder() / counterparts.value(place, usual);
        }
    }
    return listing;
}

bool Listing::isNumbered() const {
    if (size() < 2)
        return false;
    const Paths& paths = tracks[0].paths;
    const QString pattern = numberingOf(paths[0]).pattern;
    return !pattern.isEmpty() && numberingOf(paths[size() / 2]).pattern == pattern &&
           numberingOf(paths.last()).pattern == pattern;
}

bool Listing::looksLikeFrames() const {
    if (!isNumbered())
        return false;
    constexpr int oneSecond = 24;
    static const QRegularExpression cameraName(R"(^[A-Z0-9_]{4}\d{4}$)");
    const Path& first = tracks[0].paths[0];
    if (QStringList{"jpg", "jpeg", "heic", "heif"}.contains(first.extension()))
        return size() >= oneSecond && !first.name().withoutExtension().shown().contains(cameraName);
    return size() >= oneSecond || numberingOf(first).digits.size() >= 3;
}

bool Listing::hasOneSize() const {
    std::optional<texel::Size> common;
    constexpr int samples = 6;
    for (int i = 0; i < samples && size() > 0; ++i) {
        try {
            const texel::Size own = io::readInfo(tracks[0].paths[i * (size() - 1) / (samples - 1)]).size;
            if (common && own != *common)
                return false;
            common = own;
        } catch (const texel::Error&) {
            // A frame may be missing, or half written.
        }
    }
    return true;
}

bool holdsCandidatesFor(const Path& folder, const Path& reference) {
    if (!folder.isFolder() || reference.isEmpty() || reference.isFolder() ||
        isSameFile(folder, reference.folder()))
        return false;
    if (io::isVideo(reference))
        return true;
    const Paths beside = io::imagesIn(reference.folder());
    const Paths within = io::imagesIn(folder);
    const Pairing rule = likeliestPairing(beside, within);
    return within.size() > 1 && (rule == Pairing::Position ? beside.size() != within.size()
                                                           : rule != Pairing::Name && beside.size() == 1);
}

Paths firstImages(const Paths& paths, const Path& open) {
    Paths files;
    for (const Path& path : paths)
        files << io::expandFolders({path}).first();
    const Paths leaders = open.isEmpty() ? files : Paths{open} + files;
    if (leaders.size() < 2 || !std::ranges::all_of(paths, &Path::isFolder))
        return files;
    const Listing walk = Listing::of(leaders, true);
    if (std::ssize(walk.tracks) != leaders.size())
        return files;

    // The place of the open file, or else the first at which the most are there.
    Paths best;
    qsizetype most = 0;
    for (int i = 0; i < walk.size() && most < leaders.size(); ++i) {
        Paths place;
        for (const Listing::Track& track : walk.tracks)
            place << track.paths[i];
        if (place[0] == open)
            return place.mid(1);
        if (const auto count =
                open.isEmpty() && place[0].exists() ? std::ranges::count_if(place, &Path::exists) : 0;
            count > most)
            std::tie(most, best) = std::tie(count, place);
    }
    return best.isEmpty() ? files : best;
}

} // namespace texelview
