#pragma once

#include "model/live/live_images.h"
#include "ui/cell/cell_controls.h"
#include "ui/cell/courier.h"

namespace texelview {

/// The image area of a window that nobody sees, for a notebook. Its pixels come as live images, and its
/// pointer and controls are a browser's.
class Cell {
public:
    /// Throws for options that are wrong.
    Cell(const QJsonObject& options, TellPython tell);

    /// Answers a request of Python's, which may be later.
    void serve(const QJsonObject& request);

private:
    void applyOptions(const QJsonObject& options);
    void connectModels();
    void keepFigures();
    void hear(const QJsonObject& input);
    void play(const QJsonObject& event);
    Courier::Paint painter() const;
    void offerFrame();
    void tellSoon();
    void tellState();
    void planStill();
    /// For a saved notebook.
    void tellStill(QJsonObject message, bool mustBeExact);

    const TellPython tell_;
    Workspace workspace_;
    Opener opener_{workspace_.images, workspace_.viewModel, workspace_.engines, workspace_.notifier};
    LiveImages live_{workspace_, opener_};
    ImageView view_{workspace_.stage, workspace_.viewModel, workspace_.engines, workspace_.notifier,
                    DisplayPath::Raster};
    ViewInput input_{workspace_.viewModel, view_};
    CellControls controls_{workspace_, opener_, input_};
    Courier courier_;

    /// As the browser has it, and the number of its last input.
    QJsonObject told_;
    int heard_ = 0;
    /// Those of the last pair that was measured.
    QJsonArray figures_;
    QString remarks_;
    QString notice_;

    /// Runs until all that Python has said to take is shown.
    Activity taking_;
    int takes_ = 0;
    Activity work_;
    Activity allWork_;
    Activity answering_;
    QTimer telling_;
    QElapsedTimer sinceTold_;
    QTimer stillTimer_;
    std::pair<QJsonObject, QByteArray> lastStill_;
    JobQueue stills_;
    /// It goes first, so that nothing is heard from the models as they go.
    QObject receiver_;
};

} // namespace texelview
