#pragma once

#include <algorithm>
#include <texel/step.h>

namespace texelview::cli {

/// --with or --params, which people write either before each formula or after it. The first one shows which.
class FormulaOption {
public:
    using Need = bool (*)(const texel::Step&);
    using Change = std::function<void(texel::Step&)>;

    explicit FormulaOption(Need need) : need_(need) {}

    /// It holds for the formulas still to come, and may be meant for the last of `steps`.
    void give(const Change& change, std::span<texel::Step> steps) {
        const auto last = std::find_if(steps.rbegin(), steps.rend(), need_);
        if (!change_)
            followsItsFormula_ = last != steps.rend();
        change_ = change;
        if (followsItsFormula_)
            change(*last);
    }

    void applyTo(texel::Step& step) const {
        if (change_ && need_(step))
            change_(step);
    }

    bool isGiven() const { return bool(change_); }

private:
    Need need_;
    Change change_;
    bool followsItsFormula_ = false;
};

} // namespace texelview::cli
