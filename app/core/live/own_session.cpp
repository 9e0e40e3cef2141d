#include "base/messages.h"
#include "core/live/intake.h"
#include "core/live/sessions.h"
#include "core/ranking/pair_measurer.h"
#include "core/ranking/results_json.h"
#include "io/live/packed_pixels.h"
#include "io/recipes/step_text.h"
#include <QJsonDocument>
#include <texel/shared_buffer.h>

namespace texelview {

using namespace texel;
using io::LiveRequest;
namespace wire = io::wire;

namespace {

class OwnSession {
public:
    explicit OwnSession(const LiveSession& session) : session_(session), store_(session.store) {}

    void serveNext() {
        const LiveRequest request = io::readLiveRequest(session_.reader());
        switch (request.kind) {
        case wire::Kind::Show: return show(request);
        case wire::Kind::Update: {
            const auto received = receive(request);
            return answer([&] { update(request, received.first, received.second); });
        }
        case wire::Kind::Buffer: return lendBuffer(request);
        case wire::Kind::Close:
            return answer([&] {
                const auto source = store_.at(nameIn(request.text));
                checkReach(source->name(), source->contents(), session_.host);
                store_.close(*source);
                reply();
            });
        case wire::Kind::Fetch: return answer([&] { fetch(nameIn(request.text)); });
        case wire::Kind::Measure: return answer([&] { measure(request.text.split('\0')); });
        case wire::Kind::Screenshot:
            return answer([&] {
                if (isRemote())
                    refuse("a program on another machine cannot save a screenshot");
                session_.window.saveScreenshot(request.text.toStdString(), request.mayReplaceFile,
                                               session_.stop);
                reply();
            });
        }
    }

private:
    bool isRemote() const { return !session_.host.isEmpty(); }

    /// One that another machine has taken gets this host's after it, so that neither replaces the other's
    /// image.
    QString nameIn(const QByteArray& text) const {
        QString name = liveName(text);
        if (!isRemote())
            return name;
        const QString marked = QString("%1 (%2)").arg(name, readable(session_.host));
        const auto holder = store_.find(name);
        return store_.find(marked) || (holder && holder->contents().host != session_.host) ? marked : name;
    }

    void reply(const QByteArray& contents = {}, wire::Outcome outcome = wire::Outcome::Done) const {
        texelview::reply(session_.socket, contents, outcome);
    }

    /// A question that has no answer is no reason to drop the sender.
    void answer(const std::function<void()>& work) const {
        try {
            work();
        } catch (const Missed& missed) {
            reply(missed.what(), wire::Outcome::Missed);
        } catch (const Error& error) {
            reply(error.what(), wire::Outcome::Failed);
        }
    }

    /// Strips of the frames, and the engine that should take them.
    std::pair<std::vector<Image>, Engine> receive(const LiveRequest& request) {
        const Engine engine = store_.engine();
        if (request.isInBuffer && request.bytes() > buffer_.bytes)
            refuse("the pixels reach past the shared buffer");
        io::PackedPixels packed(session_.reader(), request);
        Intake intake(request.isPacked ? std::bind_front(&io::PackedPixels::read, &packed)
                                       : session_.reader());
        Intake::checkLength(request.isInBuffer ? 0 : request.bytes());
        const std::size_t frameBytes = request.bytes() / request.frames;
        const int most = framesPerStrip(request.size);
        std::vector<Image> strips;
        for (int first = 0; first < request.frames; first += most) {
            const Size size{request.size.width, request.size.height * std::min(most, request.frames - first)};
            if (request.isInBuffer) {
                strips.push_back(
                    Image::wrap(static_cast<std::byte*>(buffer_.memory.get()) + first * frameBytes, size,
                                request.format, frameBytes / request.size.height, MemoryKind::Device));
            } else {
                Image strip(size, request.format);
                intake.read(strip.row(0), strip.bytes());
                strips.push_back(std::move(strip).frozen());
            }
        }
        return {std::move(strips), request.isInBuffer ? *bufferEngine_ : engine};
    }

    void show(const LiveRequest& request) {
        auto received = receive(request);
        std::optional<OverlayStyle> overlay;
        if (!request.overlay.isEmpty())
            overlay = {.target = nameIn(request.overlayTarget)};
        if (overlay && request.overlay != "auto")
            overlay->kind = OverlayKind(io::parseChoice(request.overlay, overlayKindNames));
        store_.show(nameIn(request.text), request.bytes(), received.second, [&](LiveContents& contents) {
            const Surface old = contents.parts.empty() ? Surface() : contents.parts[0];
            const bool isAlike =
                request.frames == 1 && old.size() == request.size && old.format() == request.format;
            std::vector<Surface> parts(received.first.size());
            std::ranges::transform(received.first, parts.begin(), [&](const Image& frame) {
                return isAlike ? contents.engine.update(old, frame, {}) : contents.engine.upload(frame);
            });
            contents = {contents.engine,    parts,   request.isBoolean, request.axes,
                        request.axesOrigin, overlay, session_.host};
        });
        received.first.clear();
        reply();
    }

    void update(const LiveRequest& request, const std::vector<Image>& tiles, const Engine& engine) {
        const QString name = nameIn(request.text);
        store_.update(name, engine, [&](LiveContents& contents) {
            checkReach(name, contents, session_.host);
            const auto describe = [](std::size_t frames, const Format& format) {
                return QString("%1%2 x %3")
                    .arg(frames > 1 ? QString("%1 frames of ").arg(frames) : QString())
                    .arg(format.channels)
                    .arg(io::text(traitsOf(format.depth).name));
            };
            const QString own = describe(io::frameCountOf(contents.axes), contents.parts[0].format());
            if (const QString sent = describe(request.frames, request.format);
                sent != own || !contents.parts.back().format().layer.empty())
                refuse(QString("the image has %1, and the update %2").arg(own, sent));
            checkTile({request.at.x, request.at.y, request.size.width, request.size.height},
                      contents.frameSize());
            const auto [width, height] = request.size;
            const int ownHeight = contents.frameSize().height;
            const int most = framesPerStrip(request.size);
            const int mostOwn = framesPerStrip(contents.frameSize());
            for (int i = 0; i < request.frames; ++i) {
                Surface& strip = contents.parts[i / mostOwn];
                const Point at{request.at.x, i % mostOwn * ownHeight + request.at.y};
                strip = contents.engine.update(
                    std::move(strip), tiles[i / most].part({0, i % most * height, width, height}), at);
            }
        });
        reply();
    }

    /// An empty answer sends the pixels through the host.
    void lendBuffer(const LiveRequest& request) {
        buffer_ = {};
        if (isRemote())
            return reply();
        bufferEngine_ = store_.finalEngine(session_.stop);
        const std::optional<DeviceId> device = deviceIdOf(*bufferEngine_);
        if (!device || !std::ranges::equal(*device, request.text) ||
            bufferEngine_->needsTiles(request.size) || request.bytes() > bufferEngine_->budget().limit())
            return reply();
        try {
            buffer_ = makeSharedBuffer(*bufferEngine_, request.bytes());
        } catch (const DeviceError&) {
            return reply();
        }
        reply({buffer_.handle.data(), std::ssize(buffer_.handle)});
    }

    /// Every frame, or the first layer.
    void fetch(const QString& name) const {
        LiveContents contents = store_.at(name)->contents();
        checkReach(name, contents, session_.host);
        contents.parts.resize(contents.axes.empty() ? 1 : contents.parts.size());
        const wire::Request shape = io::shapeOf(contents.frameSize(), contents.parts[0].format(),
                                                io::frameCountOf(contents.axes), contents.isBoolean);
        const wire::Reply header{wire::Outcome::Done, sizeof shape + contents.bytes()};
        std::vector<Image> strips;
        strips.reserve(contents.parts.size());
        for (Surface& part : contents.parts)
            strips.push_back(contents.engine.download(std::move(part)));
        session_.socket.write(&header, sizeof header);
        session_.socket.write(&shape, sizeof shape);
        for (const Image& strip : strips)
            session_.socket.write(strip.row(0), strip.bytes());
    }

    Frame imageNamed(const QString& name) const {
        // As it is now, since a program on this machine could take its name meanwhile.
        if (isRemote()) {
            const LiveContents contents = store_.at(name)->contents();
            checkReach(name, contents, session_.host);
            return std::make_shared<LiveUpdate>(name, 1, contents)->read({});
        }
        const auto live = store_.find(name);
        return live ? live->read({}) : session_.window.openImage(name, session_.stop);
    }

    MetricList metricsNamed(const QString& keys) const {
        const QString cause =
            "a program on another machine cannot run Python here; use texelview.compare there";
        // To parse a function's name is to allow it.
        if (isRemote() && keys.contains(':'))
            refuse(cause);
        const MetricList metrics = withStandardMetrics(parseMetrics(keys));
        if (isRemote() && std::ranges::any_of(metrics, &MetricInfo::isInPython))
            refuse(cause);
        return metrics;
    }

    /// Two names, and the keys of more metrics.
    void measure(const QByteArrayList& words) const {
        const std::array names{nameIn(words.value(0)), nameIn(words.value(1))};
        const auto requestFor = [&](const QString& name) {
            const Frame image = imageNamed(name);
            return ImageRequest{image.path, {}, image.part.at(1, {}), image.source};
        };
        MeasureSettings settings;
        settings.files.read.stop = session_.stop;
        settings.metrics = metricsNamed(QString::fromUtf8(words.value(2)));
        OpenSources open;
        Candidate all{names[1], partsOf({names[1], {requestFor(names[0]), requestFor(names[1])}}, open)};
        const CommandEngine engine(store_.engine());
        PairMeasurer measurer(settings, engine);
        for (PairResult& part : all.pairs)
            part.isPending() ? measurer.measure(part) : refuse(part.error);
        reply(QJsonDocument(jsonOfParts(all, settings.metrics)).toJson(QJsonDocument::Compact));
    }

    const LiveSession& session_;
    LiveStore& store_;
    std::optional<Engine> bufferEngine_;
    SharedBuffer buffer_;
};

} // namespace

void reply(const io::Socket& socket, const QByteArray& contents, wire::Outcome outcome) {
    const wire::Reply header{outcome, std::uint64_t(contents.size())};
    const QByteArray all = QByteArray(reinterpret_cast<const char*>(&header), sizeof header) + contents;
    socket.write(all.data(), all.size());
}

void serveOwnClient(const LiveSession& session) {
    OwnSession own(session);
    try {
        while (session.socket.hasMore())
            own.serveNext();
    } catch (const std::exception&) {
        const std::exception_ptr failure = std::current_exception();
        try {
            reply(session.socket, messageOf(failure).toUtf8(), wire::Outcome::Failed);
        } catch (const Error&) {
            // The sender is gone.
        }
        std::rethrow_exception(failure);
    }
}

} // namespace texelview
