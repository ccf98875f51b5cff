// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

contract Proxy {
    bytes32 immutable slot;
    bool immutable viaBeacon;

    constructor(bytes32 slot_, address target, bool viaBeacon_) {
        (slot, viaBeacon) = (slot_, viaBeacon_);
        assembly { sstore(slot_, target) }
    }

    function point(address target) external {
        bytes32 place = slot;
        assembly { sstore(place, target) }
    }

    fallback() external {
        bytes32 place = slot;
        address target;
        assembly { target := sload(place) }
        (bool ok,) = (viaBeacon ? Beacon(target).implementation() : target).delegatecall(msg.data);
        require(ok);
    }
}

contract Beacon {
    address public implementation;

    constructor(address target) { implementation = target; }
}

// Its code ends in a constant that looks like a metadata hash.
contract Forger {
    function data() external pure returns (bytes memory) {
        return hex"1111111111111111111111111111111111111111111111111111111111111111111111111111111111111111"
            hex"1111111111111111111111111111111111111111111111111111111111111111111111111111111111111111"
            hex"a2646970667358221220" hex"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
            hex"64736f6c634300081e0033";
    }
}
