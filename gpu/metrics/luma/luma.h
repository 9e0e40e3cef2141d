#pragma once

#include "metrics/surveyor.h"

namespace texel::detail {

/// How a survey reads an image's luma, in levels of 8 bits.
struct LumaRule {
    /// For stored luma, a level for each of its numbers. With 0 it is worked out from the colour.
    float scale;
    /// As if the picture had been made into a video of 8 bits.
    bool isRounded;

    static LumaRule of(const Format& format) {
        if (format.lumaRange)
            return {float(256 / (format.declaredRange->high + 1)), false};
        return {0, !format.isData() && format.depth == Depth::U8};
    }
};

/// What a survey of a pair's luma needs.
struct LumaRules {
    explicit LumaRules(const Surveyor& pair)
        : a(LumaRule::of(pair.formatOfA())), b(LumaRule::of(pair.formatOfB())),
          reading(pair.holdsLuma() ? Reading::StoredUnits : Reading::Encoded) {
        if (!pair.holdsLuma())
            a = b = {0, a.isRounded && b.isRounded};
    }

    LumaRule a;
    LumaRule b;
    Reading reading;
};

/// One that cannot be cut into tiles; see Surveyor::whole().
class WholeSurvey : public Survey {
public:
    int reach() const final { return maxSide; }
    int grain() const final { return 1; }
};

} // namespace texel::detail
