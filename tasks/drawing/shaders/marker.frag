uniform sampler2D picture;

void main() {
    // A marker is square on the glass, not in degrees.
    vec2 from_px = distance_px * tan(radians(box_deg.xy - box_deg.zw));
    vec2 to_px = distance_px * tan(radians(box_deg.xy + box_deg.zw));
    vec2 at = (gl_FragCoord.xy - half_screen_px - from_px) / (to_px - from_px);
    if (to_box(at - 0.5, vec2(0.5)) > 0.0) discard;
    pixel = texture(picture, vec2(at.x, 1.0 - at.y));
}
