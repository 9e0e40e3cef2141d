#include "io/image/axes.h"
#include <QMap>
#include <texel/geometry.h>

#include "base/messages.h"

#include <algorithm>
#include <numeric>

namespace texelview::io {

namespace {

/// Frames from one place on the axis to the next.
int framesPerPlace(const Axes& axes, char letter) {
    int stride = 1;
    for (auto axis = axes.rbegin(); axis != axes.rend() && axis->letter != letter; ++axis)
        stride *= axis->indexesFrames ? axis->length : 1;
    return stride;
}

[[noreturn]] void refuseShape(std::span<const std::int64_t> shape) {
    refuse(QString("an array of shape (%1) is no image: it must have 2 to 6 axes, of which none is empty")
               .arg(shapeText(shape).replace('x', ", ").left(80)));
}

} // namespace

QString lettersOf(const Axes& axes) {
    QString letters;
    for (const Axis& axis : axes)
        letters += axis.letter;
    return letters;
}

std::vector<std::int64_t> shapeOf(const Axes& axes) {
    std::vector<std::int64_t> shape(axes.size());
    std::ranges::transform(axes, shape.begin(), &Axis::length);
    return shape;
}

QString shapeText(std::span<const std::int64_t> shape) {
    QStringList sides;
    for (const std::int64_t side : shape)
        sides << QString::number(side);
    return sides.join('x');
}

const Axis* axisNamed(const Axes& axes, char letter) {
    const auto found = std::ranges::find(axes, letter, &Axis::letter);
    return found == axes.end() ? nullptr : &*found;
}

Axes frameAxesOf(const Axes& axes) {
    Axes some = axes;
    std::erase_if(some, [](const Axis& axis) { return !axis.indexesFrames || axis.length < 2; });
    return some;
}

int frameCountOf(const Axes& axes) {
    return framesPerPlace(axes, 0);
}

int placeAlong(const Axes& axes, int frame, char letter) {
    const Axis* axis = axisNamed(axes, letter);
    return axis && axis->indexesFrames ? (frame - 1) / framesPerPlace(axes, letter) % axis->length : 0;
}

int frameAt(const Axes& axes, int frame, char letter, int place) {
    return frame + (place - placeAlong(axes, frame, letter)) * framesPerPlace(axes, letter);
}

QString placeText(const Axes& axes, int frame) {
    QStringList places;
    for (const Axis& axis : frameAxesOf(axes))
        places << QString("%1 %2").arg(axis.letter).arg(placeAlong(axes, frame, axis.letter) + 1);
    return places.join(", ");
}

int frameLike(const Axes& axes, int frame, const Axes& others, int otherFrame) {
    const Axes own = frameAxesOf(axes);
    Axes left = frameAxesOf(others);
    const bool areFlat = own.size() == 1 && left.size() == 1;
    if (areFlat || (frameCountOf(own) == frameCountOf(left) &&
                    (own.size() != left.size() || shapeOf(own) == shapeOf(left))))
        return otherFrame <= frameCountOf(own) ? otherFrame : frame;
    for (const Axis& axis : own) {
        auto like = std::ranges::find(left, axis.letter, &Axis::letter);
        // An array's letters may only be a guess.
        if (like == left.end())
            like = std::ranges::find_if(left, [&](const Axis& each) {
                return each.length == axis.length && !axisNamed(own, each.letter);
            });
        if (like == left.end())
            continue;
        if (const int place = placeAlong(others, otherFrame, like->letter); place < axis.length)
            frame = frameAt(axes, frame, axis.letter, place);
        left.erase(like);
    }
    return frame;
}

QString checkedLetters(const QString& typed) {
    // As PyTorch's users say it.
    const QString letters =
        typed.trimmed().toUpper().replace('B', 'N').replace('D', 'Z').replace('H', 'Y').replace('W', 'X');
    const auto isFine = [&](QChar letter) {
        return QString("NTZCYX").contains(letter) && letters.count(letter) == 1;
    };
    if (!letters.contains('Y') || !letters.contains('X') || !std::ranges::all_of(letters, isFine))
        refuse(QString("expected Y, X and any of N, T, Z and C, each once, not \"%1\"").arg(typed.left(80)));
    return letters;
}

QString guessedLetters(std::span<const std::int64_t> shape) {
    const auto count = int(shape.size());
    if (count < 2 || count > 6 || std::ranges::min(shape) < 1)
        refuseShape(shape);
    const QStringList before{"", "N", "TZ", "NTZ"};
    if (count == 2)
        return "YX";
    if (shape.back() <= 4)
        return before[count - 3] + "YXC";
    if (count == 3 && shape[0] > 4)
        return "NYX";
    return count == 5 && shape[1] <= 4 && shape[2] > 4 ? "NCZYX" : before[count - 3] + "CYX";
}

QStringList likelyLetters(std::span<const std::int64_t> shape) {
    const QMap<std::size_t, QStringList> usual{{3, {"NYX", "CYX", "YXC"}},
                                               {4, {"NCYX", "NYXC", "TZYX"}},
                                               {5, {"TZCYX", "NCZYX", "TZYXC"}},
                                               {6, {"NTZCYX", "NTZYXC"}}};
    QStringList all = usual.value(shape.size());
    if (const QString guess = guessedLetters(shape); !all.contains(guess))
        all.prepend(guess);
    return all;
}

Axes axesOfArray(std::span<const std::int64_t> shape, const QString& letters) {
    if (shape.empty() || std::ranges::min(shape) < 1)
        refuseShape(shape);
    if (letters.size() != std::ssize(shape))
        refuse(QString("the axes %1 do not fit its shape, %2").arg(letters, shapeText(shape).left(80)));
    texel::checkedSize(double(shape[letters.indexOf('X')]), double(shape[letters.indexOf('Y')]));
    Axes axes;
    double frames = 1;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const char letter = letters[qsizetype(i)].toLatin1();
        const bool isWithin =
            letter == 'Y' || letter == 'X' || letter == 'S' || (letter == 'C' && shape[i] <= 4);
        frames *= isWithin ? 1 : double(shape[i]);
        if (frames > mostFrames || shape[i] > mostFrames)
            refuse(QString("a stack of more than %1 frames is not supported").arg(mostFrames));
        axes.push_back({letter == 'c' || letter == 'S' ? 'C' : letter, int(shape[i]), !isWithin});
    }
    return axes;
}

} // namespace texelview::io
