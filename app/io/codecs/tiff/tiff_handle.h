#pragma once

#include "io/files/atomic_file.h"
#include "io/files/input_file.h"
#include "io/support/failure.h"
#include "io/support/owned.h"

#include <tiffio.h>

#include <array>
#include <cstdio>
#include <optional>
#include <utility>

namespace texelview::io {

/// A libtiff handle with its own place in the file and its own errors, so that every thread can have one.
class TiffHandle {
public:
    /// "m" forbids mapping; "O" loads the offsets of strips only when they are needed.
    explicit TiffHandle(const InputFile& source) : source_(&source) { open("rmO"); }
    /// At that directory, which libtiff is shown as the first: to seek one, it would walk through them all.
    TiffHandle(const InputFile& source, toff_t directory) : source_(&source), header_(source.bytes(0, 8)) {
        const bool isBig = header_.sliced(2, 2).contains('+');
        const int bytes = isBig ? 8 : 4;
        header_.truncate(bytes);
        for (int i = 0; i < bytes; ++i)
            header_ += char(directory >> 8 * (header_[0] == 'I' ? i : bytes - 1 - i));
        open("rmO");
    }
    TiffHandle(AtomicFile& file, bool big) : file_(&file) { open(big ? "wl8" : "wl"); }
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return tiff_.get(); }

    template <typename Value>
    Value field(ttag_t tag, Value fallback = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &fallback);
        return fallback;
    }

    /// Throws the first error that libtiff reported.
    void check(bool succeeded) const {
        if (succeeded)
            return;
        if (writeFailure_)
            std::rethrow_exception(writeFailure_);
        if (hitEnd_)
            throw Damaged::cutShort();
        throw Damaged(hasError() ? error_.data() : "its structure is invalid");
    }
    bool hasError() const { return error_[0] != 0; }
    /// libtiff only warns about a tag whose value lies past the end, and carries on without it.
    bool hitEnd() const { return hitEnd_; }
    /// The directory has more samples than it accounts for, and libtiff has called them unspecified.
    bool guessedExtraSamples() const { return guessedExtraSamples_; }
    /// Has libtiff add what it writes from here on, and gives where the last of that ended. Empty for the
    /// end of the file.
    std::optional<std::int64_t> appendAt(std::optional<std::int64_t> offset) {
        return std::exchange(end_, offset);
    }

    void forgetErrors() {
        guessedExtraSamples_ = false;
        error_[0] = 0;
        hitEnd_ = false;
    }

private:
    static TiffHandle& self(void* handle) { return *static_cast<TiffHandle*>(handle); }
    std::int64_t size() const { return source_ ? source_->size() : file_->size(); }

    static int onError(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        if (auto& error = self(handle).error_; error[0] == 0)
            std::vsnprintf(error.data(), error.size(), format, arguments);
        return 1;
    }

    /// The JPEG and fax decoders only warn about corrupt data.
    static int onWarning(TIFF* tiff, void* handle, const char* module, const char* format,
                         va_list arguments) {
        self(handle).guessedExtraSamples_ |= std::string_view(format).starts_with("Sum of Photometric");
        const std::string_view from = module ? module : "";
        return from == "JPEGLib" || from.starts_with("Fax") ? onError(tiff, handle, module, format, arguments)
                                                            : 1;
    }

    static tmsize_t read(thandle_t handle, void* data, tmsize_t count) {
        auto& me = self(handle);
        const auto got = tmsize_t(me.source_ ? me.source_->readSome(std::int64_t(me.position_), data, count)
                                             : me.file_->readSome(std::int64_t(me.position_), data, count));
        if (me.position_ < toff_t(me.header_.size()))
            std::ranges::copy(me.header_.mid(qsizetype(me.position_), got), static_cast<char*>(data));
        me.position_ += got;
        me.hitEnd_ = me.hitEnd_ || (me.source_ && got < count);
        return got;
    }

    static tmsize_t write(thandle_t handle, void* data, tmsize_t count) {
        auto& me = self(handle);
        try {
            me.file_->writeAt(std::int64_t(me.position_), data, count);
        } catch (...) {
            me.writeFailure_ = std::current_exception();
            return -1;
        }
        me.position_ += count;
        if (me.end_)
            me.end_ = std::int64_t(me.position_);
        return count;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        auto& me = self(handle);
        return me.position_ = offset + (whence == SEEK_CUR   ? me.position_
                                        : whence == SEEK_END ? me.end_.value_or(me.size())
                                                             : 0);
    }

    void open(const char* mode) {
        const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(allocated(TIFFOpenOptionsAlloc()));
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), onWarning, this);
        tiff_.reset(TIFFClientOpenExt(
            "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; },
            [](thandle_t handle) { return toff_t(self(handle).size()); }, nullptr, nullptr, options.get()));
        check(tiff_ != nullptr);
    }

    const InputFile* source_ = nullptr;
    /// In place of the file's own.
    QByteArray header_;
    AtomicFile* file_ = nullptr;
    toff_t position_ = 0;
    std::optional<std::int64_t> end_;
    bool hitEnd_ = false;
    bool guessedExtraSamples_ = false;
    std::array<char, 200> error_{};
    std::exception_ptr writeFailure_;
    Owned<TIFF, TIFFClose> tiff_;
};

} // namespace texelview::io
