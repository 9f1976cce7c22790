//! Lets glam's types be the generic arguments of components and systems.

use glam::{
    Affine2, Affine3, Affine3A, BVec2, BVec3, BVec3A, BVec4, BVec4A, DAffine2, DAffine3, DMat2,
    DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, EulerRot, IVec2, IVec3, IVec4, Mat2, Mat3, Mat3A,
    Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4,
};

use crate::meta::keyed::keyed;

keyed!("glam": Vec2, Vec3, Vec3A, Vec4, Quat, EulerRot, Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3, Affine3A);
keyed!("glam": IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, BVec2, BVec3, BVec3A, BVec4, BVec4A);
keyed!("glam": DVec2, DVec3, DVec4, DQuat, DMat2, DMat3, DMat4, DAffine2, DAffine3);
