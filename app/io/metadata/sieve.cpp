#include "io/metadata/sieve.h"

#include "base/messages.h"
#include "io/metadata/carriers.h"

namespace texelview::io {

using enum FieldKind;

namespace {

/// A keyword, or a list or a path of them.
QByteArrayList wordsOf(QByteArray text) {
    QByteArrayList words = text.replace('/', '|').replace(';', '|').toLower().split('|');
    for (QByteArray& word : words)
        word = word.simplified();
    return words;
}

/// Of a path such as People|Anna, in which photo managers keep keywords.
FieldKind kindOfBranch(const QByteArrayList& path) {
    static const QByteArrayList people{"people", "person", "persons"},
        places{"places", "place", "location", "locations"};
    return path.size() < 2            ? Keyword
           : people.contains(path[0]) ? People
           : places.contains(path[0]) ? Location
                                      : Keyword;
}

} // namespace

bool Sieve::keeps(Field field, const QByteArray& value, bool isText) {
    const FieldKind kind = field.kind == Keyword ? kindOfKeyword(value) : field.kind;
    if (kind == OfThisFile)
        return false;
    if (!allows(kind)) {
        withheld_ << kind;
        if (isText && field.kind != Keyword)
            notePrivateNames(value, kind);
        return false;
    }
    if (!isTrue(field.needs)) {
        // An output declares its own colours, so nothing is lost with the input's.
        if (field.needs != Needs::ColorSpace)
            untrue_ << (kind == People ? Text::tr("the regions of faces")
                                       : Text::tr("fields about places and sizes in the picture"));
        return false;
    }
    if (holdsPicture(value))
        return false;
    if (!field.isKnownAndOpen() && mayShowPicture(value)) {
        lose(Text::tr("unknown data that could show what was cut away"));
        return false;
    }
    return true;
}

QByteArray Sieve::cleaned(const QString& name, const QByteArray& value) {
    if (allows(Unknown))
        return value;
    // OpenImageIO's tools add their command line to their name.
    const qsizetype command =
        name.endsWith("Software", Qt::CaseInsensitive) || name == "CreatorTool" ? value.indexOf(" : ") : -1;
    // Instruments fill these with all their settings, as JSON or XML.
    const bool isNote =
        name.endsWith("Description", Qt::CaseInsensitive) || name.contains("Comment", Qt::CaseInsensitive);
    const bool isRecord = isNote && (value.contains("{\"") || value.contains("<?xml"));
    if (command < 0 && !isRecord)
        return value;
    withheld_ << Unknown;
    return isRecord ? QByteArray() : value.left(command);
}

void Sieve::lose(const QString& what) {
    if (kept_ != KeptMetadata::None)
        lost_ << what;
}

bool Sieve::mayShowPicture(const QByteArray& value) const {
    return changes_.geometry == Geometry::Cut && hasRoomForPicture(value);
}

bool Sieve::allows(FieldKind kind) const {
    switch (kept_) {
    case KeptMetadata::All: return true;
    case KeptMetadata::Public: return kind <= Georeferencing;
    case KeptMetadata::WithoutLocation: return kind < Georeferencing;
    case KeptMetadata::None: break;
    }
    return kind == Pixels;
}

bool Sieve::isTrue(Needs needs) const {
    switch (needs) {
    case Needs::ColorSpace: return !changes_.hasOtherColorSpace;
    case Needs::Scale:
        return changes_.geometry != Geometry::Cut &&
               qFuzzyCompare(changes_.scale.width() * changes_.scale.height(), 1);
    case Needs::Framing: return changes_.geometry <= Geometry::Scaled;
    case Needs::Places: return changes_.geometry == Geometry::Same;
    case Needs::Nothing: break;
    }
    return true;
}

void Sieve::notePrivateNames(const QByteArray& value, FieldKind kind) {
    const QByteArrayList names = wordsOf(value);
    kind = kind == Unknown ? kindOfBranch(names) : kind;
    for (const QByteArray& name : names) {
        // XMP is UTF-8, and IPTC often Latin-1.
        if (!name.isEmpty() && (kind == Location || kind == People))
            for (const QByteArray& spelling :
                 {name, QString::fromUtf8(name).toLatin1(), QString::fromLatin1(name).toUtf8()})
                privateNames_[spelling] = kind;
    }
}

/// Photo managers copy the names of people and places among the keywords, and some the coordinates.
FieldKind Sieve::kindOfKeyword(const QByteArray& keyword) const {
    const QByteArrayList words = wordsOf(keyword);
    for (const QByteArray& word : words)
        if (word.startsWith("geo:") || privateNames_.contains(word))
            return privateNames_.value(word, Location);
    return kindOfBranch(words);
}

QStringList Sieve::withheld() const {
    const std::pair<FieldKind, QString> words[]{{Georeferencing, Text::tr("georeferencing")},
                                                {Location, Text::tr("location")},
                                                {Identifier, Text::tr("serial numbers and identifiers")},
                                                {Owner, Text::tr("the camera owner's name")},
                                                {People, Text::tr("the people shown")},
                                                {MakerNote, Text::tr("maker notes")},
                                                {Unknown, Text::tr("unknown fields")}};
    QStringList names;
    for (const auto& [kind, name] : words)
        if (kept_ != KeptMetadata::None && withheld_.contains(kind))
            names << name;
    return names;
}

QStringList Sieve::remarks() const {
    QStringList sentences;
    for (auto [form, names] : {std::pair{Text::tr("Dropped, as no longer true: %1."), untrue_},
                               {Text::tr("Not carried: %1."), lost_}}) {
        names.removeDuplicates();
        if (!names.isEmpty())
            sentences << form.arg(names.join("; "));
    }
    return sentences;
}

} // namespace texelview::io
