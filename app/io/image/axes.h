#pragma once

#include <QColor>
#include <QStringList>

#include <span>
#include <vector>

namespace texelview::io {

/// One dimension of what a file or a sender holds.
struct Axis {
    /// Of NTZCYX; or S for a pixel's samples, where C counts frames.
    char letter = 'N';
    int length = 1;
    /// Otherwise it lies within a frame.
    bool indexesFrames = false;
    /// From one place to the next; 0 if that is not known.
    double spacing = 0;
    QString unit;
    /// Of channels, where the file has them.
    QStringList names;
    QList<QColor> colors;

    bool operator==(const Axis&) const = default;
};

/// In the file's order. Frames are counted through those that index them, the last changing fastest.
using Axes = std::vector<Axis>;

/// Only an array's may be other than its file says.
enum class AxesOrigin { File, Guess, User };

constexpr int mostFrames = 1 << 24;

QString lettersOf(const Axes& axes);
std::vector<std::int64_t> shapeOf(const Axes& axes);
/// "128x160x31"
QString shapeText(std::span<const std::int64_t> shape);
/// Null if there is none.
const Axis* axisNamed(const Axes& axes, char letter);
/// Those that have several frames along them.
Axes frameAxesOf(const Axes& axes);
int frameCountOf(const Axes& axes);

/// Frames count from 1, and places from 0.
int placeAlong(const Axes& axes, int frame, char letter);
int frameAt(const Axes& axes, int frame, char letter, int place);
/// "Z 5, C 2"
QString placeText(const Axes& axes, int frame);
/// The frame that lies as another stack's does, on the axes that the two share; on others it stays.
int frameLike(const Axes& axes, int frame, const Axes& others, int otherFrame);

/// What a user has typed, in capitals. Throws unless it has Y and X, and no letter twice.
QString checkedLetters(const QString& typed);
/// Throws for a shape that is no image's.
QString guessedLetters(std::span<const std::int64_t> shape);
/// The guess, and the few other things that such an array usually is.
QStringList likelyLetters(std::span<const std::int64_t> shape);
/// C lies within a frame if it is at most 4 long. So that an array can match a file, a small c has it index
/// frames even so, and S has it lie within at any length. Throws for letters that do not fit the shape.
Axes axesOfArray(std::span<const std::int64_t> shape, const QString& letters);

} // namespace texelview::io
