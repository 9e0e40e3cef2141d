#include "metrics/against_picture.h"

#include "plan/backend.h"
#include "texel/error.h"

#include <sstream>

namespace texel::detail {

namespace {

Interval usualRange(const Format& data, const Format& picture) {
    if (data.declaredRange)
        return *data.declaredRange;
    if (traitsOf(data.depth).isFloat)
        return {0, 1};
    const bool hasOwnWhite = data.depth <= Depth::U16 && (data.depth != picture.depth || data.mayBePicture);
    return {0, hasOwnWhite ? data.white() : picture.white()};
}

void checkRangeFits(const Engine& engine, const Surface& data, const Surface& picture, Interval range,
                    const std::stop_token& stop) {
    const std::optional<Interval> numbers = ValueCensus(engine, data, stop).span();
    if (!numbers)
        return;
    const double white = picture.format().white();
    const Interval theirs = ValueCensus(engine, picture, stop).extremes().value_or(Interval{0, white});
    const double low = (numbers->low - range.low) / range.span();
    const double high = (numbers->high - range.low) / range.span();
    // Light may be as bright as it likes, so long as the picture's is too.
    const double most = picture.format().storesLight() ? std::max(16 * theirs.high, 16.0) : 1.25;
    const bool isTooDim = range.high > 1 && high > 0 && 12 * high < theirs.high / white;
    if (low >= std::min(2 * theirs.low / white, -0.25) && high <= most && !isTooDim)
        return;
    std::ostringstream message;
    message << "the data runs from " << numbers->low << " to " << numbers->high
            << ", and a picture's values from " << range.low << " to " << range.high
            << "; --range LOW,HIGH says what is black and white in it";
    throw Error(message.str());
}

} // namespace

DataAsPicture asPictureLike(const Engine& engine, const Surface& data, const Surface& picture,
                            std::optional<Interval> given, const std::stop_token& stop) {
    const Format& own = data.format();
    const Format& other = picture.format();
    const Interval range = given.value_or(usualRange(own, other));
    if (!given && !own.mayBePicture)
        checkRangeFits(engine, data, picture, range, stop);
    const bool staysAsItIs = range == Interval{0, own.white()} && own.depth <= Depth::F32;
    Format format = own.asPicture();
    format.depth = staysAsItIs ? own.depth : Depth::F32;
    // Grey that may be a picture is one in its own right, and needs no other to say what it means.
    const bool isLight = own.mayBePicture ? traitsOf(own.depth).isFloat : other.storesLight();
    format.space = own.mayBePicture ? ColorSpace{} : other.space;
    format.floatsAreEncoded = format.depth == Depth::F32 && !isLight;
    format.premultiplied = other.premultiplied && format.storesLight();
    if (isLight && format.depth != Depth::F32)
        format.space.curve = TransferCurve::linear();
    return {staysAsItIs
                ? withFormat(engine, data, format)
                : renumbered(engine,
                             {.kind = Renumbering::Kind::Normalised, .unit = {range.low, 1 / range.span()}},
                             {data}, format, stop),
            range};
}

} // namespace texel::detail
