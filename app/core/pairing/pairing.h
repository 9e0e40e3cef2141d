#pragma once

#include "base/path.h"

namespace texelview {

/// Which file of one folder meets which of another. Each rule pairs namesakes first, with or without their
/// extensions, so that a.png meets a.jpg.
enum class Pairing {
    Name,
    /// What is left of B meets the longest name in A that starts its own, up to the end of a word or number:
    /// cat_x4.png meets cat.png, but img12_x4.png not img1.png.
    Prefix,
    /// If each side is one numbered run, and they start alike.
    Number,
    /// What is left, in natural order.
    Position
};
constexpr std::array<std::string_view, 4> pairingNames{"name", "prefix", "number", "position"};

/// One name from each of two folders; empty where that folder has no match.
using NamePair = std::array<Path, 2>;

inline bool isWhole(const NamePair& pair) {
    return !pair[0].isEmpty() && !pair[1].isEmpty();
}

/// Of names in natural order, and in that order.
std::vector<NamePair> pairFiles(const Paths& inA, const Paths& inB, Pairing rule);

/// The first rule by which the two have anything in common.
Pairing likeliestPairing(const Paths& inA, const Paths& inB);

/// Of the last number before the extension.
struct Numbering {
    /// The name with # in its place; empty if there is no number.
    QString pattern;
    qint64 number = -1;
    QString digits;
};

Numbering numberingOf(const Path& path);
Paths withPattern(Paths names, const QString& pattern);

} // namespace texelview
