#include "app/viewer/draw/theme.h"

enum {
    SPEED_STOPS = 5
};

/* The same hues, darkened until each can be read as text. */
static const qd_colour twins[][QD_THEME_COUNT] = {
    {QD_GROUND, 0xFFFFFFU}, {QD_FLOOR, 0xFAFBFDU},     {QD_PANEL, 0xF1F3F7U},
    {QD_WELL, 0xFCFCFEU},   {QD_CONTROL, 0xE1E5EDU},   {QD_HOVER, 0xD0D7E3U},
    {QD_CHOSEN, 0xCDE5F7U}, {QD_RULE, 0xD5DAE3U},      {QD_VEIL, 0x8A93A3U},
    {QD_INK, 0x161B24U},    {QD_INK_SOFT, 0x3D4757U},  {QD_INK_FAINT, 0x566174U},
    {QD_SKY, 0x00659EU},    {QD_BLUE, 0x3F8CD0U},      {QD_AMBER, 0xAB5A00U},
    {QD_YELLOW, 0x6F6400U}, {QD_GREEN, 0x007A59U},     {QD_VERMILION, 0xB8260AU},
    {QD_PINK, 0xAD3F88U},   {QD_VIOLET, 0x5A4BC8U},    {QD_TEAL, 0x9AD4C4U},
    {QD_SLOW, 0x74B2E2U},   {QD_FAST, 0x0A2250U},      {QD_BODY_MIDDLE, 0xD6EAFAU},
    {QD_WALL, 0xA9B2C2U},   {QD_WALL_EDGE, 0x758197U}, {QD_BROWN, 0xB98A55U},
};

qd_colour qd_themed(qd_theme theme, qd_colour colour) {
    for (size_t i = 0; i < QD_COUNT_OF(twins) && theme != QD_THEME_DARK; i++) {
        if (((twins[i][QD_THEME_DARK] ^ colour) & 0xFFFFFFU) == 0) {
            return (colour & 0xFF000000U) | twins[i][theme];
        }
    }
    return colour;
}

qd_colour qd_speed_colour(qd_theme theme, uint8_t speed) {
    static const qd_colour stops[QD_THEME_COUNT][SPEED_STOPS] = {
        {QD_SLOW, 0x3585CCU, 0x55B4EAU, 0xA5E0F8U, QD_FAST},
        {0x74B2E2U, 0x4A97D6U, 0x2473BAU, 0x134A8CU, 0x0A2250U}};
    const uint32_t place = speed * (uint32_t)(SPEED_STOPS - 1);
    return qd_colour_mix(stops[theme][place / 256], stops[theme][place / 256 + 1], place % 256);
}
