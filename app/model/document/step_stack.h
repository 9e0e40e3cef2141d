#pragma once

#include "io/recipes/kernel_files.h"
#include "io/recipes/recipe.h"

#include <QObject>

namespace texelview {

/// An image's steps, with undo and redo.
class StepStack : public QObject {
    Q_OBJECT

public:
    struct History {
        std::vector<io::Recipe> recipes{1};
        std::size_t position = 0;

        const io::Recipe& now() const { return recipes[position]; }
        /// In all of it, as undoing does not bring back a file's old text. True if now() has changed.
        bool renew(const io::KernelFile& kernel);
        /// In place of what could be redone.
        void add(io::Recipe next) {
            recipes.resize(++position);
            recipes.push_back(std::move(next));
        }
    };

    explicit StepStack(io::Recipe recipe = {}) : history_{{std::move(recipe)}} {}

    const io::Recipe& recipe() const { return history_.now(); }
    const std::vector<texel::Step>& steps() const { return recipe().steps; }

    const History& history() const { return history_; }

    void set(io::Recipe recipe);
    void add(const texel::Step& step);
    void replace(int index, const texel::Step& step);
    void remove(int index);
    void move(int from, int to);
    /// Back to how it starts on an image of this size; a file that it uses stays.
    void reset(int index, texel::Size input);
    void setLight(texel::Light light);
    void renew(const io::KernelFile& kernel);

    /// The changes between these two undo as one, as a drag should.
    void beginGesture();
    void endGesture();

    bool canUndo() const { return history_.position > 0; }
    bool canRedo() const { return history_.position + 1 < history_.recipes.size(); }
    void undo();
    void redo();
    /// Takes on another image's steps with their undo, and gives its own.
    History exchange(History other);

signals:
    void changed();

private:
    template <typename Edit>
    void edit(Edit change);

    History history_;
    enum class Gesture { None, Begun, Recorded } gesture_ = Gesture::None;
};

} // namespace texelview
